"""One module per tab or dock. Panels speak through the controller, never to each other."""
