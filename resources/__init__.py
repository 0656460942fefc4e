"""What ships beside the code: the icon and the examples."""
