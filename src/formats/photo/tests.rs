//! Photographs made to order, whose true cells are known.
