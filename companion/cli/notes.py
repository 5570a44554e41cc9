from companion.terminal.notes import note as note
from companion.terminal.notes import printable as printable
