//! Walking, swimming and flying, and collision with the ground.
