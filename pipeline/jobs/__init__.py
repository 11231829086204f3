"""What a command runs on Beam."""
