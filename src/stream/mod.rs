//! Which pieces a view needs, and the queue that builds them.
