"""Writing requests and reading responses, as each kind of server has them."""
