//! The attributes that keep tools from objecting to a function.
