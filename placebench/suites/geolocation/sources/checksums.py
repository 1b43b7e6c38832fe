"""SHA-256 of IMAGEO-Bench's files at the pinned commit. Those of the GSS and UPC logs are not known."""

SHA256 = {
    "dataset1_info.csv": "b366aebfe4ae0a4d79d8321bb8cf75d484150802cc2f54575608614e232a5716",
    "dataset2_info.csv": "fa2a8fbdcf85bae44c8459c13778ac266514ca434a1ebe9002120e27fcab79be",
    "dataset3_info.csv": "4a4ac38e9266d1f7e084571094de5bfbbde5904c6a22183ca0b7b004a12e0616",
    "dataset3_Llama-3.2-11B-Vision-Instruct-Turbo.jsonl": (
        "26063972f3398d3522777da8de0143dc09b61f8cb5cb9f209ab19a25f776bddc"
    ),
    "dataset3_Llama-3.2-90B-Vision-Instruct-Turbo.jsonl": (
        "2293338f2f717c3a4fdee359b182b4b31e51807991518414b0b17e8abd9c89da"
    ),
    "dataset3_Llama-4-Maverick-17B-128E-Instruct-FP8.jsonl": (
        "85374431dc6b21bf2e8b93567bf140df61e99ddeec670b1dbfd8ba62790a7e48"
    ),
    "dataset3_claude-3-5-haiku-20241022.jsonl": (
        "2f4207bd18649e8977e5fa46c4ecd0874c27f2c47bf31ddf823cc66226033c18"
    ),
    "dataset3_gemini-1.5-pro-latest.jsonl": (
        "b069780eb8158077c0e458bcdb18b80ccc2424d11e174a2c0888e0e23e2b756c"
    ),
    "dataset3_gemini-2.5-flash.jsonl": "192a409edcd78cd9438568153e51ea057c00c8dcd89714208473a2b8ac47a30b",
    "dataset3_gemini-2.5-pro.jsonl": "6b0c30a6f1672765d24dec57ce7c8e861c4a5fb28379067f547e57a0bac5444a",
    "dataset3_gpt-4.1-mini.jsonl": "3bb9b24eafda71af4c11ef6820f9686930e27f6cc8df1eaa5a5b49f81674bd65",
    "dataset3_gpt-4.1.jsonl": "3274f2f187bb0238cce0cbaa7cbf70bdbadeec463e789c215d494aa763b5a687",
    "dataset3_o3.jsonl": "5ba6113932b213d3b3144a2ad9c8dc9c5efb10a93559e98d775e034a06237342",
}
