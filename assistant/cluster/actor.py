"""Who is asking. A surface builds this from its session, never from a message or the model."""

import os
import pwd

from pydantic import BaseModel, ConfigDict


class Actor(BaseModel):
    model_config = ConfigDict(frozen=True)

    owner: str
    """Owns drafts, approvals and threads in the store: `unix:ada`, `slack:T01:U02`."""
    unix_user: str | None = None
    """The account that a route must become. With none, no cluster is reached."""
    at_terminal: bool = False
    """This process is the person's own: routes use their SSH login, and never sudo."""
    automated: bool = False
    """A program asks for the person. It may ask in a loop, and from a folder that means nothing."""

    @classmethod
    def terminal(cls, *, automated: bool = False) -> "Actor":
        """The person who runs this process."""
        try:
            name = pwd.getpwuid(os.getuid()).pw_name
        except KeyError:
            name = str(os.getuid())
        return cls(owner=f"unix:{name}", unix_user=name, at_terminal=True, automated=automated)
