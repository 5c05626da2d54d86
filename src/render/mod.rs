//! Drawing ground, water, objects and sky to any texture.
