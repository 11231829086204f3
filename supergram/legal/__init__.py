"""What is particular to legislation: how acts and their provisions are cited."""
