cdef dict _strong_components(dict edges)
