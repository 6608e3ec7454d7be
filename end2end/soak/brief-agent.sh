#!/usr/bin/env bash
# An ACP agent that answers "Noted." It is a shell script because it must start between two kills of the server.
request_id='"id":("[^"]*"|[0-9]+)'

while IFS= read -r line; do
  [[ $line =~ $request_id ]] || continue
  case $line in
    *'"method":"initialize"'*) result='{"protocolVersion":1,"agentCapabilities":{"mcpCapabilities":{"http":true}}}' ;;
    *'"method":"session/new"'*) result='{"sessionId":"only"}' ;;
    *'"method":"session/prompt"'*)
      update='{"sessionUpdate":"agent_message_chunk","content":{"type":"text","text":"Noted."}}'
      echo '{"jsonrpc":"2.0","method":"session/update","params":{"sessionId":"only","update":'"$update"'}}'
      result='{"stopReason":"end_turn"}'
      ;;
    *) continue ;;
  esac
  echo '{"jsonrpc":"2.0","id":'"${BASH_REMATCH[1]}"',"result":'"$result"'}'
done
