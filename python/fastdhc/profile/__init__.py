"""DHCProfile: counts of the kinds of nodes, edges and neighbourhoods in a graph."""
