"""One typed function for each tool. Its docstring is what the calling model reads."""
