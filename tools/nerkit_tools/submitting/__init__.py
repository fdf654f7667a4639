"""The last step of a week: a checked zip, the count of uploads, and the server's scores."""
