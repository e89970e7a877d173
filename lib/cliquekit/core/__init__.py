"""A graph and a collection of graphs, and the way to them from objects in memory."""
