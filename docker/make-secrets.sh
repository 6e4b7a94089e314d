#!/bin/sh
# Generates the secrets that are missing, and gives each service its own, in a volume that no other service mounts.
set -eu
cd "$1"
chmod 700 node

for file in node/keys node/nats_password node/turn_secret grafana/password; do
    [ -s "$file" ] || python -c "import secrets; print(secrets.token_hex(32))" >"$file"
done
echo "nats://egocast:$(cat node/nats_password)@nats:4222" >node/nats_url
echo "authorization { user: egocast, password: \"$(cat node/nats_password)\" }" >nats/nats.conf
# By default NATS syncs every two minutes, so a power failure could undo a removal or a deletion.
echo "jetstream { sync_interval: always }" >>nats/nats.conf
echo "static-auth-secret=$(cat node/turn_secret)" >turn/turnserver.conf
egocast token --ops metrics --hours 87600 --secret-file node/keys >prometheus/token
chmod 600 node/*
