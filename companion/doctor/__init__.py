"""What `olsen doctor` checks."""
