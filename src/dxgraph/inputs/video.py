"""Video files, through FFmpeg."""

from pathlib import Path

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from PIL import Image

from dxgraph.inputs.faults import Unreadable
from dxgraph.inputs.limits import check_pixels, check_voxels
from dxgraph.inputs.scans import Cine

# Playlist formats would make FFmpeg open other files or addresses.
_PLAIN_CONTAINERS = {"format_whitelist": "gif,mov,avi,matroska,asf,mpeg,mpegvideo", "protocol_whitelist": "none"}


def read_video(path: Path) -> Cine:
    with path.open("rb") as file, av.open(file, mode="r", options=_PLAIN_CONTAINERS, metadata_errors="ignore") as video:
        if not video.streams.video:
            raise Unreadable("it holds no video")
        stream = video.streams.video[0]
        check_pixels(stream.height, stream.width)
        check_voxels((max(stream.frames, 1), max(stream.height, 1), max(stream.width, 1)))
        aspect = float(stream.sample_aspect_ratio or 1)
        if not 0.25 <= aspect <= 4:
            raise Unreadable(f"its pixel aspect ratio of {aspect:g} is not plausible")
        frames: list[np.ndarray] = []
        times: list[float] = []
        converter = VideoReformatter()  # setting one up takes longer than converting a frame
        for packet in video.demux(stream):
            for frame in packet.decode():
                if packet.is_corrupt or frame.is_corrupt:
                    raise Unreadable(f"the video is damaged or truncated at frame {len(frames) + 1}")
                frames.append(_shown(frame, aspect, converter))
                times.append(frame.time or 0)
                check_voxels((len(frames), *frames[0].shape))
        if len(frames) < 2:
            raise Unreadable("the video is damaged, or has fewer than two frames")
        rate = float(stream.average_rate or stream.guessed_rate or 0)
        # By time as well as by count, because recorders drop frames.
        found = max(len(frames), (max(times) - min(times)) * rate + 1)
        seconds = (video.duration or 0) / av.time_base if len(video.streams) == 1 else 0
        if found < 0.9 * (stream.frames if video.format.name == "avi" else seconds * rate) - 1:
            raise Unreadable(f"the video is truncated after frame {len(frames)}")
    return Cine(name=path.name, frames=np.stack(frames), frame_ms=1000 / rate if rate else None)


def _shown(frame: av.VideoFrame, aspect: float, converter: VideoReformatter) -> np.ndarray:
    """As a player shows it: full range, square pixels, upright."""
    image = Image.fromarray(converter.reformat(frame, format="rgb24").to_ndarray()).convert("L")
    if aspect != 1:
        image = image.resize((round(image.width * aspect), image.height), Image.Resampling.BILINEAR)
    return np.rot90(np.asarray(image), round(frame.rotation / 90))


def decode_deep_colour(path: Path, raster_format: str) -> np.ndarray:
    """Decode all 16 bits of a colour PNG or TIFF."""
    with path.open("rb") as file, av.open(file, mode="r", format=f"{raster_format.lower()}_pipe") as picture:
        return next(picture.decode(video=0)).to_ndarray(format="rgb48le")
