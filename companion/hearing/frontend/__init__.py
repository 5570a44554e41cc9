"""The sound before it is decoded: voice activity, levels, mel bands and the echo."""
