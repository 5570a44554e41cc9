from companion.evaluation.clips import ClipFolder as ClipFolder
