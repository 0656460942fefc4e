"""The 3D graph: a scene is composed into a flat frame, which OpenGL or QPainter draws."""
