"""What the HTML and XML readers are made of: parsing, turning a tree into lines, and each dialect."""
