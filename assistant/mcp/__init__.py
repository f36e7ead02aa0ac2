"""The tools of coding agents, over the Model Context Protocol. No chat model is used."""
