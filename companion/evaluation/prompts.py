from companion.evaluation.clips import Prompt as Prompt
from companion.evaluation.clips import prompts as prompts
