"""PortAudio's threads share one error code, and it crashes if a failed open loses that code."""

import subprocess
import sys

# PortAudio prints between setting the code and reading it. A slow `stderr` lets the
# loudspeaker's thread overwrite it, as a busy machine does now and then.
OPEN_SLOWLY = """
import ctypes, time
from companion.audio import portaudio

Write = ctypes.CFUNCTYPE(ctypes.c_ssize_t, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)

@Write
def write(_, text, size):
    time.sleep(0.1)
    return size

class Functions(ctypes.Structure):
    _fields_ = [(name, ctypes.c_void_p) for name in ("read", "write", "seek", "close")]

portaudio.open_stream("output", "loudspeaker", lambda frames: frames.fill(0)).start()
libc = ctypes.CDLL(None)
libc.fopencookie.restype = ctypes.c_void_p
functions = Functions(write=ctypes.cast(write, ctypes.c_void_p))
ctypes.c_void_p.in_dll(libc, "stderr").value = libc.fopencookie(None, b"w", functions)
print("ready", flush=True)
input()
try:
    portaudio.open_stream("input", "table-microphone", lambda frames: None)
except portaudio.NoDevice:
    print("refused", flush=True)
portaudio.rescan()
"""


def test_a_microphone_that_is_gone_is_refused_while_the_loudspeaker_plays(room):
    command = [sys.executable, "-c", OPEN_SLOWLY]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as box:
        assert box.stdout.readline() == "ready\n"
        room.unplug("microphone")
        said, _ = box.communicate("\n", timeout=30)
    assert (box.returncode, said) == (0, "refused\n")
