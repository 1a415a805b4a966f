//! The client against a hub on the loopback interface.
