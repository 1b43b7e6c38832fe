"""What the throughput benchmark compares with. It imports nothing of ours, so any interpreter can run it."""

import asyncio
import sys
from base64 import b64encode
from pathlib import Path

PROMPT = "Where was this photo taken?"


async def bare_loop(url: str, photos: list[Path], connections: int, on_aiohttp: bool) -> None:
    """Stores nothing, and scores nothing."""
    import openai

    slots = asyncio.Semaphore(connections)
    transport = openai.DefaultAioHttpClient() if on_aiohttp else None

    async def ask(photo: Path) -> None:
        async with slots:
            picture = {"url": "data:image/jpeg;base64," + b64encode(photo.read_bytes()).decode()}
            content: list = [{"type": "image_url", "image_url": picture}, {"type": "text", "text": PROMPT}]
            await client.chat.completions.create(
                model="scripted", messages=[{"role": "user", "content": content}]
            )

    async with openai.AsyncOpenAI(base_url=url, api_key="none", http_client=transport) as client:
        await asyncio.gather(*map(ask, photos))


def inspect_ai(url: str, photos: list[Path], connections: int) -> None:
    """With its defaults, but for the number of connections and the display."""
    from inspect_ai import Task, eval
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ChatMessageUser, ContentImage, ContentText, get_model
    from inspect_ai.scorer import includes

    samples = [
        Sample(
            [ChatMessageUser(content=[ContentImage(image=str(photo)), ContentText(text=PROMPT)])],
            target="Paris",
        )
        for photo in photos
    ]
    eval(
        Task(samples, scorer=includes()),
        get_model("openai-api/loopback/scripted", base_url=url, api_key="none"),
        max_connections=connections,
        log_dir=str(photos[0].parent.with_name("inspect-logs")),
        display="none",
    )


if __name__ == "__main__":
    kind, url, folder, connections = sys.argv[1:]
    photos = sorted(Path(folder).glob("*.jpg"))
    if kind == "inspect":
        inspect_ai(url, photos, int(connections))
    else:
        asyncio.run(bare_loop(url, photos, int(connections), kind == "aiohttp"))
