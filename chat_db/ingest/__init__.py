"""Takes files into the warehouse and keeps it in step with them."""
