//! The graphics device, and the compute back end.
