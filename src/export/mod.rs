//! Worlds as files: glTF, heightmaps and maps.
