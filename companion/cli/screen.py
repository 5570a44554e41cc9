from companion.terminal.screen import meter as meter
