//! Runs checked trees.
