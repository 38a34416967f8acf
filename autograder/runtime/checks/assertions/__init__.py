"""The assertions that authors call, and the hints and pictures that their failures carry."""
