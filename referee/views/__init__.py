"""Every sentence about a game, made from an event and the players' names. Nothing here decides anything."""
