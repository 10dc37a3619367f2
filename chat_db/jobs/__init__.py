"""Work that writes to the warehouse, done in the background of the service, through the API."""
