# shellcheck shell=bash
# A round against Ollama with SmolLM2-135M, and a spoken answer through espeak-ng and whisper.cpp.
. .ci/common.sh

install_packages curl espeak-ng
python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
tools=$repository/target/models
if [ ! -f "$tools/installed" ]; then
    rm -rf "$tools"
    # Each has its own prefix, because they bundle incompatible versions of ggml.
    micromamba create -q -y -p "$tools/ollama" -c conda-forge 'ollama=0.24.0=cpu*'
    micromamba create -q -y -p "$tools/whisper" -c conda-forge --no-deps whisper.cpp=1.8.3 libgcc libgomp libstdcxx
    python3 -m venv "$tools/python"
    # httpcore2 2.19 overflows on a large HF_HUB_ETAG_TIMEOUT.
    "$tools/python/bin/pip" install --quiet --disable-pip-version-check httpcore2==2.18.5 httpx2==2.18.5 \
        huggingface_hub==2.10.0 numpy==2.4.6 safetensors==0.8.0 mypy==2.5.0 ruff==0.17.8
    "$tools/python/bin/hf" download --quiet --local-dir "$tools/smollm2" \
        HuggingFaceTB/SmolLM2-135M-Instruct config.json model.safetensors tokenizer{,_config}.json
    # whisper-tiny mishears too much of espeak-ng.
    "$tools/python/bin/python" .ci/convert_whisper.py openai/whisper-base "$tools/whisper-base.bin"
    touch "$tools/installed"
fi
"$tools/python/bin/ruff" check --no-cache .ci/*.py
"$tools/python/bin/ruff" format --no-cache --check .ci/*.py
"$tools/python/bin/mypy" --strict --cache-dir "$tools/mypy" .ci/*.py

find_free_port() {
    python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])'
}

# wait_for_server URL
wait_for_server() {
    curl --silent --show-error --output /dev/null --noproxy '*' \
        --retry 120 --retry-delay 1 --retry-connrefused "$1" 2>"$temporary_directory/errors" ||
        { cat "$temporary_directory"/{errors,*.log}; exit 1; }
}

# Each server gets one thread, because ggml's threads busy-wait for each other on a loaded machine.
trap 'jobs -p | xargs -r kill; wait; rm -rf "$temporary_directory"' EXIT
OLLAMA_HOST=127.0.0.1:$(find_free_port)
export OLLAMA_HOST
HOME=$temporary_directory OLLAMA_MODELS=$temporary_directory/models OLLAMA_NO_CLOUD=1 \
    "$tools/ollama/bin/ollama" serve >"$temporary_directory/ollama.log" 2>&1 &
wait_for_server "http://$OLLAMA_HOST"
printf 'FROM %s\nPARAMETER num_thread 1\n' "$tools/smollm2" >"$temporary_directory/Modelfile"
assert_output pass success "$tools/ollama/bin/ollama" create smollm2 -f "$temporary_directory/Modelfile"

port=$(find_free_port)
export WHISPER_URL=http://127.0.0.1:$port/v1
"$tools/whisper/bin/whisper-server" --model "$tools/whisper-base.bin" --port "$port" --threads 1 \
    --audio-ctx 512 --inference-path /v1/audio/transcriptions >"$temporary_directory/whisper.log" 2>&1 &
wait_for_server "$WHISPER_URL"

run_ignored_tests commands mock::real_servers::
