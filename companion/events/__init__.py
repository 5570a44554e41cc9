"""What passes between the rooms, as frozen types."""
