"""The one kind of error whose message is written for the user."""


class UserError(Exception):
    """Something the user can put right. The message names the cause in plain words."""


OUT_OF_MEMORY = "This computer does not have enough free memory for that."
