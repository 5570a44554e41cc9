"""The only owner of PortAudio and of audio files."""
