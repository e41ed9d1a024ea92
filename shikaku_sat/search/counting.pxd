# Masks and counts outgrow any C integer, so they stay Python's.
cdef dict _advanced(dict ways, list masks, object step, object max_states)
