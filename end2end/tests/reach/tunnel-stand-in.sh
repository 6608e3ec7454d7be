#!/bin/sh
# Stands in for tailscale and for cloudflared, by the name that it is run under. It says what they
# say, and carries nothing. The file `manner` beside it picks a failure.
here=$(dirname "$0")
manner=$(cat "$here/manner")
echo "$$ $*" >>"$here/runs"
case "$(basename "$0") $1 $manner" in
  "tailscale status stopped") echo "failed to connect to local tailscaled; it doesn't appear to be running" >&2 && exit 1 ;;
  "tailscale status signed-out") echo '{"BackendState": "NeedsLogin", "Self": {"DNSName": ""}}' && exit ;;
  "tailscale status "*)
    echo 'Warning: client version "1.90" != tailscaled server version "1.88"' >&2
    printf '{\n  "BackendState": "Running",\n  "Self": {"DNSName": "box.tail1234.ts.net."}\n}\n' && exit
    ;;
  "tailscale serve denied") echo 'sending serve config: Access denied: serve config denied' >&2 && exit 1 ;;
  "tailscale serve no-https") printf 'Serve is not enabled on your tailnet.\nTo enable, visit:\n' ;;
  "tailscale serve "*) printf 'Available within your tailnet:\n\nhttps://box.tail1234.ts.net/\n|-- proxy %s\n' "$3" ;;
  "cloudflared tunnel offline") echo 'failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": no such host' >&2 && exit 1 ;;
  "cloudflared tunnel hanging") trap '' TERM ;;
  "cloudflared tunnel "*)
    echo 'INF Thank you for trying Cloudflare Tunnel. See https://www.cloudflare.com/website-terms/' >&2
    [ -n "$TUNNEL_TOKEN" ] || echo "INF |  https://run-$$.trycloudflare.com  |" >&2
    echo 'INF Registered tunnel connection connIndex=0' >&2
    ;;
esac
exec sleep 600
