"""Every feature through every interface, on a tiny and a large input."""
