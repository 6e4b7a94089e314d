# /// script
# requires-python = ">=3.14"
# dependencies = ["av", "huggingface-hub", "numpy", "piper-tts"]
# ///
"""Regenerates server/egocast_cli/demo_speech: `uv run scripts/generate_demo_speech.py`."""

from pathlib import Path

import av
import numpy as np
from huggingface_hub import hf_hub_download
from piper_tts import PiperVoice

_OUTPUT_DIRECTORY = Path(__file__).parents[1] / "server/egocast_cli/demo_speech"
_VOICE_NAMES = {"presenting": "john", "explaining": "ljspeech"}
_LINES = [
    ("presenting", "Hello, and welcome to the demo. Neither of us is real, but everything that moves us is."),
    (
        "explaining",
        "Each of us wears a headset with two cameras that look down. The server finds our pose in that video.",
    ),
    ("presenting", "It builds our avatars from the same pictures, clothes and all."),
    ("explaining", "And my lips? Nobody is filming my mouth."),
    ("presenting", "Your browser moves them, from the sound that it plays. That works in any language."),
    ("explaining", "You can join in, too. Upload a photo, choose your clothes, and turn on your microphone."),
    ("presenting", "Then click on the floor to come closer. If we talk too much, you can mute us."),
]
_SYNTHESIS_RATE_HZ = 22_050
_PAUSE_S = 0.7
_FINAL_PAUSE_S = 4.0
_PEAK_AMPLITUDE = 0.5
_BITRATE = 24_000


def _load_voice(name: str) -> PiperVoice:
    model_name = f"en/en_US/{name}/medium/en_US-{name}-medium.onnx"
    config_path = hf_hub_download("rhasspy/piper-voices", f"{model_name}.json")
    return PiperVoice.load(hf_hub_download("rhasspy/piper-voices", model_name), config_path)


def _write_opus(path: Path, samples: np.ndarray) -> None:
    frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "flt", "mono")
    frame.sample_rate = _SYNTHESIS_RATE_HZ
    with av.open(path, "w") as container:
        stream = container.add_stream("libopus", 48_000, layout="mono")
        stream.cctx.bit_rate = _BITRATE
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))


def main() -> None:
    """Write one file for each speaker, with silence during the other's lines."""
    voices = {speaker: _load_voice(name) for speaker, name in _VOICE_NAMES.items()}
    tracks: dict[str, list[np.ndarray]] = {speaker: [] for speaker in voices}
    for line_speaker, text in _LINES:
        samples = np.concatenate([chunk.audio_float_array for chunk in voices[line_speaker].synthesize(text)])
        samples = np.pad(samples * _PEAK_AMPLITUDE, (0, round(_PAUSE_S * _SYNTHESIS_RATE_HZ)))
        for speaker, track in tracks.items():
            track.append(samples * (speaker == line_speaker))
    for speaker, track in tracks.items():
        samples = np.pad(np.concatenate(track), (0, round(_FINAL_PAUSE_S * _SYNTHESIS_RATE_HZ)))
        _write_opus(_OUTPUT_DIRECTORY / f"{speaker}.opus", samples)


if __name__ == "__main__":
    main()
