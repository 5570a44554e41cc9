from companion.terminal.lines import JsonLines as JsonLines
from companion.terminal.lines import TextLines as TextLines
from companion.terminal.lines import print_json as print_json
