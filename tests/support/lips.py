"""Lip movement in Chromium, measured on the avatar's mesh against the audio that the page plays."""

import asyncio
import io
import subprocess
import time
import wave
from dataclasses import dataclass

import numpy as np

from support.media import SAMPLE_RATE_HZ
from support.waiting import wait_until

SENTENCES = {
    "en": "Thank you all for coming. Please look at the map, before we move on to the budget.",
    "de": "Guten Morgen zusammen. Wir besprechen heute den Plan, und danach die offenen Fragen.",
    "hi": "आप सभी का स्वागत है। आज हम नई योजना के बारे में बात करेंगे।",
}
PACKET_DURATION_S = 0.02
SILENCE_DURATION_S = 1.5
LOUDNESS_WINDOW_S = 0.03
DISPLAY_LATENCY_S = 1 / 60
MIN_CORRELATION = 0.7
MAX_OFFSET_S = 0.045
SEARCH_OFFSETS_S = np.arange(-0.2, 0.2, 0.005)

# It records the power of each block of the page's audio output, and the mouth's opening in each frame. The opening
# is the descent of the vertex that `viseme_aa` lowers most, which is on the lower lip or the chin.
START_RECORDING = """async (identity) => {
  const { context } = listener;
  const source = `registerProcessor("meter", class extends AudioWorkletProcessor {
    process([[samples = [0]]]) {
      this.port.postMessage([currentTime, samples.reduce((sum, sample) => sum + sample ** 2, 0) / samples.length]);
      return true;
    }
  });`;
  await context.audioWorklet.addModule(URL.createObjectURL(new Blob([source], { type: "text/javascript" })));
  const meter = new AudioWorkletNode(context, "meter", { numberOfOutputs: 0 });
  listener.getInput().connect(meter);
  window.recording = { blocks: [], frames: [] };
  meter.port.onmessage = ({ data }) => recording.blocks.push(data);

  const face = getAvatar(identity).getObjectByName("face");
  const targets = face.geometry.morphAttributes.position;
  const openTarget = targets[face.morphTargetDictionary.viseme_aa];
  const heights = Array.from({ length: openTarget.count }, (_, vertex) => openTarget.getY(vertex));
  const lipVertex = heights.indexOf(Math.min(...heights));
  const mouthIndices = [...sdk.VISEME_NAMES, "jawOpen"].map((name) => face.morphTargetDictionary[name]);
  const getDescentM = (index) => -face.morphTargetInfluences[index] * targets[index].getY(lipVertex);
  window.onFrame = () => {
    const { contextTime, performanceTime } = context.getOutputTimestamp();
    const audibleTimeS = contextTime + sdk.nowS() - performanceTime / 1000;
    recording.frames.push([audibleTimeS, mouthIndices.reduce((sum, index) => sum + getDescentM(index), 0)]);
  };
}"""


def synthesize_speech(language):
    """Return the language's sentence at 48 kHz, followed by silence."""
    wav = subprocess.run(
        ["espeak-ng", "--stdout", "-v", language, SENTENCES[language]], capture_output=True, check=True
    )
    with wave.open(io.BytesIO(wav.stdout)) as reader:
        samples = np.frombuffer(reader.readframes(reader.getnframes()), np.int16) / 2**15
        times_s = np.arange(len(samples)) / reader.getframerate()
    return np.interp(np.arange(0, times_s[-1] + SILENCE_DURATION_S, 1 / SAMPLE_RATE_HZ), times_s, samples, right=0)


async def send_in_real_time(speaker, samples):
    start_s = time.monotonic()
    packet_length = round(PACKET_DURATION_S * SAMPLE_RATE_HZ)
    for offset in range(0, len(samples), packet_length):
        await asyncio.sleep(start_s + offset / SAMPLE_RATE_HZ - time.monotonic())
        speaker.send_audio(samples[offset : offset + packet_length])


def compute_loudness(blocks, times_s):
    """Return the RMS amplitude in a window around each of `times_s`, from rows of a block's time and power."""
    block_times_s, powers = blocks.T
    is_in_window = np.abs(block_times_s - times_s[:, None]) < LOUDNESS_WINDOW_S / 2
    return np.sqrt(is_in_window @ powers / np.maximum(is_in_window.sum(1), 1))


@dataclass(frozen=True)
class LipScore:
    """How the lips followed one sentence. `delay_s` is positive if they were late."""

    correlation: float
    delay_s: float
    max_opening_m: float
    silent_opening_m: float


def score_recording(recording):
    """Score the page's `recording`, which `START_RECORDING` fills and which must end in silence."""
    blocks = np.array(recording["blocks"])
    frame_times_s, openings_m = np.array(recording["frames"]).T
    display_times_s = frame_times_s + DISPLAY_LATENCY_S

    def compute_correlation(offset_s):
        return np.corrcoef(openings_m, compute_loudness(blocks, display_times_s - offset_s))[0, 1]

    silent_opening_m = np.abs(openings_m[frame_times_s > frame_times_s[-1] - 0.3]).max()
    delay_s = max(SEARCH_OFFSETS_S, key=compute_correlation)
    return LipScore(compute_correlation(0), delay_s, openings_m.max(), silent_opening_m)


async def score_lips(page, speaker, language):
    """Have `speaker`, whose identity is "speaker", say one sentence to a page on which `join_room` has run."""
    await wait_until(lambda: page.evaluate("getAvatar('speaker')?.visible"))
    await page.evaluate(START_RECORDING, "speaker")
    await send_in_real_time(speaker, synthesize_speech(language))
    return score_recording(await page.evaluate("recording"))
