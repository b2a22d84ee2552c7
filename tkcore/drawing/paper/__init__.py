"""Tables and figures as a journal prints them."""
