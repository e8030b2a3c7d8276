// Starts Bluesky's own servers, and prints the addresses of the PDS and the AppView.
import { TestNetwork } from '@atproto/dev-env'

const network = await TestNetwork.create({ dbPostgresSchema: 'mbsum' })
console.log(`listening ${network.pds.port} ${network.bsky.port}`)
