-- Wireshark dissector for CEP's two envelopes, wire version 2. docs/protocol.md has the format.
-- Copy it into the folder that Help > About > Folders calls "Personal Lua Plugins", or run
--     tshark -X lua_script:cep.lua -r bus.pcapng
-- It has no keys: it checks no tag and no signature, so all that it shows may be forged.

local ETHERTYPE = 0x88B5
local VERSION = 2
local HEADER = 24 -- with the EtherType
local TAG = 16
local SUBSCRIBER_TAG = 8
local MOST_SUBSCRIBER_TAGS = 128
local VLAN_TAG = 4
local PRP_TRAILER, PRP_SEQUENCE, BOTH_LANS = 6, 2, 3
local STREAM_HEADER = 8
local TWIN, SHARED_TAGS = 0x80, 0x40
local WRAPPED, WRAPPED_WHOLE, READABLE, READABLE_TAGGED = 1, 2, 3, 4
local FORMS = { "Wrapped", "Wrapped GOOSE or SV", "Readable", "Readable, tagged" }
local SIGNATURES = { ["ML-DSA-44"] = 2420, ["ML-DSA-65"] = 3309, ["ML-DSA-87"] = 4627 }
local MOST_PADDING = 64 -- a device's own padding and PRP trailer, between its payload and the signature
local GUESS, PLAIN, ENCRYPTED = 0, 1, 2

local cep = Proto("cep", "CEP envelope")
local trailer = Proto("cep_readable", "CEP readable envelope")

local field = {
    version = ProtoField.uint8("cep.version", "Version"),
    form = ProtoField.uint8("cep.form", "Form", base.DEC, FORMS, 0x0F),
    prp_lan = ProtoField.uint8("cep.prp_lan", "Sealed PRP trailer", base.DEC, { [0] = "None", "LAN A", "LAN B" }, 0x30),
    prp_sequence = ProtoField.uint16("cep.prp_sequence", "Sealed PRP sequence number"),
    twin = ProtoField.bool("cep.twin", "Twin of a plain frame", 8, nil, TWIN),
    shared_tags = ProtoField.bool("cep.shared_tags", "Subscribers share tags", 8, nil, SHARED_TAGS),
    piece = ProtoField.uint8("cep.piece", "Piece", base.DEC, nil, 0xF0),
    last_piece = ProtoField.uint8("cep.last_piece", "Last piece", base.DEC, nil, 0x0F),
    tag_count = ProtoField.uint8("cep.tag_count", "Subscriber tags"),
    key_id = ProtoField.uint32("cep.key_id", "Key id", base.HEX),
    counter = ProtoField.uint64("cep.counter", "Counter"),
    stamp = ProtoField.uint64("cep.stamp", "Stamp (ms on the publisher's clock)"),
    length = ProtoField.uint16("cep.length", "Body length"),
    subscriber_tag = ProtoField.bytes("cep.subscriber_tag", "Subscriber tag (not checked)"),
    body = ProtoField.bytes("cep.body", "Body"),
    priority = ProtoField.uint16("cep.vlan.priority", "Original VLAN priority", base.DEC, nil, 0xE000),
    vlan = ProtoField.uint16("cep.vlan.id", "Original VLAN id", base.DEC, nil, 0x0FFF),
    tag = ProtoField.bytes("cep.tag", "Tag (not checked)"),
    padding = ProtoField.bytes("cep.padding", "Padding"),
    prp = ProtoField.bytes("cep.prp", "PRP trailer (not sealed)"),
    piece_in = ProtoField.framenum("cep.piece_in", "Piece in frame"),
    joined_in = ProtoField.framenum("cep.joined_in", "Joined in frame"),
    content = ProtoField.string("cep.content", "Content"),
    signature = ProtoField.bytes("cep.signature", "Signature (not checked)"),
    algorithm = ProtoField.string("cep.signature_algorithm", "Signature algorithm, judged by length"),
}
cep.fields = field

local CUT_SHORT = "The envelope is cut short"
local short = ProtoExpert.new("cep.short", CUT_SHORT, expert.group.MALFORMED, expert.severity.ERROR)
local invalid = ProtoExpert.new("cep.invalid", "A CEP drops this as malformed", expert.group.MALFORMED, expert.severity.ERROR)
local conflict = ProtoExpert.new(
    "cep.conflict", "An earlier copy of this piece differs", expert.group.SEQUENCE, expert.severity.WARN)
local other_version = ProtoExpert.new(
    "cep.other_version", "The envelope is of another wire version", expert.group.UNDECODED, expert.severity.WARN)
cep.experts = { short, invalid, conflict, other_version }

cep.prefs.bodies = Pref.enum(
    "Wrapped bodies are", GUESS,
    "An envelope does not name its algorithm. A guess decodes a body only if it starts like GOOSE, SV, IP, ARP or PTP.",
    { { 1, "guess", GUESS }, { 2, "plain", PLAIN }, { 3, "encrypted", ENCRYPTED } }, false)

local ethertypes = DissectorTable.get("ethertype")
local stream_lengths = { Field.new("goose.length"), Field.new("sv.length") }
local wrapped_version = Field.new("cep.version")

-- What is inside -------------------------------------------------------------------------------------------------------

local TAG_SIZES = { [0x8100] = VLAN_TAG, [0x88A8] = VLAN_TAG, [0x892F] = 6 }

local function stream_length(first_byte)
    return function(payload)
        return payload(STREAM_HEADER, 1):uint() == first_byte and payload(2, 2):uint()
    end
end

-- For each EtherType, the length that a payload states, or false if it does not start as that protocol must.
local STATED_LENGTH = {
    [0x88B8] = stream_length(0x61),
    [0x88BA] = stream_length(0x60),
    [0x0800] = function(payload) return payload(0, 1):bitfield(0, 4) == 4 and payload(2, 2):uint() end,
    [0x86DD] = function(payload) return payload(0, 1):bitfield(0, 4) == 6 and 40 + payload(4, 2):uint() end,
    [0x0806] = function(payload) return payload(0, 4):uint() == 0x00010800 and 28 end,
    [0x88F7] = function(payload) return payload(1, 1):bitfield(4, 4) == 2 and payload(2, 2):uint() end,
}

-- Where a body's payload says that it ends, or nil if the body looks like nothing known. Ciphertext passes this less
-- than once in a million frames.
local function payload_end(body)
    local at = 0
    while at + 2 <= body:len() and TAG_SIZES[body(at, 2):uint()] do
        at = at + TAG_SIZES[body(at, 2):uint()]
    end
    if at + 2 + STREAM_HEADER >= body:len() then
        return nil
    end
    local stated = STATED_LENGTH[body(at, 2):uint()]
    local length = stated and stated(body(at + 2):tvb())
    return length and at + 2 + length <= body:len() and at + 2 + length or nil
end

-- Shows any signature, and returns the length of what comes before it.
local function show_signature(body, content_end, tree)
    for name, length in pairs(SIGNATURES) do
        local padding = body:len() - length - content_end
        if padding >= 0 and padding <= MOST_PADDING then
            tree:add(field.signature, body(body:len() - length))
            tree:add(field.algorithm, name):set_generated()
            return body:len() - length
        end
    end
    return body:len()
end

local function show_content(body, pinfo, root, tree)
    local content_end = payload_end(body)
    local choice = cep.prefs.bodies
    if choice == ENCRYPTED or body:len() <= 2 or (choice == GUESS and not content_end) then
        tree:add(field.content, "encrypted or unknown"):set_generated()
        pinfo.cols.info:append(", encrypted or unknown")
        return
    end
    tree:add(field.content, "plain"):set_generated()
    local length = content_end and show_signature(body, content_end, tree) or body:len()
    pinfo.cols.info:append(" ")
    pinfo.cols.info:fence()
    -- A malformed payload is reported by its own dissector, and Lua would add an error of its own to that.
    pcall(ethertypes.try, ethertypes, body(0, 2):uint(), body(2, length - 2):tvb(), pinfo, root)
end

-- Pieces ---------------------------------------------------------------------------------------------------------------

local unfinished, set_of_frame, conflicts

function cep.init()
    unfinished, set_of_frame, conflicts = {}, {}, {}
end

-- Of two copies of a piece the first is kept, since without the key nothing says which is genuine.
local function collect(header, body, pinfo)
    local name = table.concat({
        tostring(pinfo.dl_src), tostring(pinfo.dl_dst), header.form, header.key_id, header.counter, header.last }, " ")
    local set = unfinished[name] or { bodies = {}, frames = {}, count = 0 }
    unfinished[name], set_of_frame[pinfo.number] = set, set
    local place = header.piece + 1
    if set.bodies[place] then
        conflicts[pinfo.number] = set.bodies[place] ~= body
        return
    end
    set.bodies[place], set.frames[place], set.count = body, pinfo.number, set.count + 1
    if set.count > header.last then
        unfinished[name], set.joined_in = nil, pinfo.number
    end
end

-- The whole body, if this is the frame that completes it.
local function join(header, body, pinfo, tree)
    if not set_of_frame[pinfo.number] then
        collect(header, body:raw(), pinfo)
    end
    if conflicts[pinfo.number] then
        tree:add_proto_expert_info(conflict)
    end
    local set = set_of_frame[pinfo.number]
    if set.joined_in ~= pinfo.number then
        if set.joined_in then
            tree:add(field.joined_in, set.joined_in):set_generated()
        end
        return nil
    end
    for _, number in ipairs(set.frames) do
        tree:add(field.piece_in, number):set_generated()
    end
    return ByteArray.new(table.concat(set.bodies), true):tvb("Joined CEP pieces")
end

-- Envelopes ------------------------------------------------------------------------------------------------------------

local function show_tail(tvb, from, tree)
    local length = tvb:len() - from
    local prp = length >= PRP_TRAILER and tvb(tvb:len() - 2, 2):uint() == 0x88FB and PRP_TRAILER or 0
    if length > prp then
        tree:add(field.padding, tvb(from, length - prp))
    end
    if prp > 0 then
        tree:add(field.prp, tvb(tvb:len() - prp, prp))
    end
end

local function fault(header, readable)
    if header.tags > MOST_SUBSCRIBER_TAGS then
        return "There are more subscriber tags than a CEP makes"
    elseif header.piece > header.last then
        return "The piece's index is beyond the last"
    elseif header.lan == BOTH_LANS then
        return "The PRP trailer is of both LANs"
    elseif header.lan > 0 and not readable then
        return "A wrapped envelope never stands for a PRP trailer"
    elseif not readable then
        return header.form ~= WRAPPED and header.form ~= WRAPPED_WHOLE and "This is not a wrapped form"
    elseif header.form ~= READABLE and header.form ~= READABLE_TAGGED then
        return "This is not a readable form"
    elseif header.last > 0 or header.twin then
        return "A readable envelope is never a piece or a twin"
    elseif header.lan > 0 and header.length < PRP_SEQUENCE then
        return "The body is too short for its PRP sequence number"
    end
    return header.form == READABLE_TAGGED and header.length < VLAN_TAG and "The body is too short for its VLAN tag"
end

-- Shows the envelope that starts, after its EtherType, at the start of tvb. Returns its header and body if it is sound,
-- and otherwise nil and perhaps a name for it.
local function show_envelope(tvb, readable, tree)
    if tvb:len() > 0 then
        tree:add(field.version, tvb(0, 1))
        if tvb(0, 1):uint() ~= VERSION then
            local name = "CEP envelope of wire version " .. tvb(0, 1):uint()
            tree:add_proto_expert_info(other_version, name .. "; this dissector reads version " .. VERSION)
            return nil, name
        end
    end
    if tvb:len() < HEADER - 2 then
        tree:add_proto_expert_info(short)
        return nil
    end
    tree:add(field.form, tvb(1, 1))
    tree:add(field.prp_lan, tvb(1, 1))
    tree:add(field.twin, tvb(1, 1))
    tree:add(field.shared_tags, tvb(1, 1))
    tree:add(field.piece, tvb(2, 1))
    tree:add(field.last_piece, tvb(2, 1))
    tree:add(field.tag_count, tvb(3, 1))
    tree:add(field.key_id, tvb(4, 4))
    tree:add(field.counter, tvb(8, 6))
    tree:add(field.stamp, tvb(14, 6))
    tree:add(field.length, tvb(20, 2))
    local header = {
        form = tvb(1, 1):bitfield(4, 4),
        lan = tvb(1, 1):bitfield(2, 2),
        twin = tvb(1, 1):uint() >= TWIN,
        piece = tvb(2, 1):bitfield(0, 4),
        last = tvb(2, 1):bitfield(4, 4),
        tags = tvb(3, 1):uint(),
        key_id = tvb(4, 4):bytes():tohex(true),
        counter = tostring(tvb(8, 6):uint64()),
        length = tvb(20, 2):uint(),
    }
    header.summary = "key " .. header.key_id .. ", counter " .. header.counter .. (header.twin and ", twin" or "")
        .. (header.last > 0 and ", piece " .. header.piece + 1 .. " of " .. header.last + 1 or "")
    tree:append_text(", " .. header.summary)
    local body_start = HEADER - 2 + header.tags * SUBSCRIBER_TAG
    local tag_start = body_start + header.length
    if tvb:len() < tag_start + TAG then
        local snapped = tvb:reported_len() >= tag_start + TAG
        tree:add_proto_expert_info(short, snapped and "The capture kept only the start of this envelope" or CUT_SHORT)
        return nil
    end
    for at = HEADER - 2, body_start - 1, SUBSCRIBER_TAG do
        tree:add(field.subscriber_tag, tvb(at, SUBSCRIBER_TAG))
    end
    local body = tvb(body_start, header.length)
    if header.length > 0 then
        tree:add(field.body, body)
    end
    tree:add(field.tag, tvb(tag_start, TAG))
    show_tail(tvb, tag_start + TAG, tree)
    local why = fault(header, readable)
    if why then
        tree:add_proto_expert_info(invalid, why)
        return nil
    end
    return header, body
end

function cep.dissector(tvb, pinfo, root)
    pinfo.cols.protocol = "CEP"
    local tree = root:add(cep, tvb())
    local header, body = show_envelope(tvb, false, tree)
    pinfo.cols.info = header and "CEP " .. header.summary or body or "Malformed or cut-short CEP envelope"
    if header and header.length > 0 then
        local whole = body:tvb()
        if header.last > 0 then
            whole = join(header, whole, pinfo, tree)
        end
        if whole then
            show_content(whole, pinfo, root, tree)
        end
    end
    return tvb:len()
end

-- This runs after Wireshark's own GOOSE and SV dissectors, which therefore work as they do without it.
function trailer.dissector(tvb, pinfo, root)
    local length = stream_lengths[1]() or stream_lengths[2]()
    if not length or wrapped_version() or length.value < STREAM_HEADER then
        return 0
    end
    local start = length.offset - 2 + length.value
    -- A PRP trailer can start with the same two bytes, but is shorter than any envelope.
    if start + HEADER > tvb:reported_len() or start + 2 >= tvb:len() or tvb(start, 2):uint() ~= ETHERTYPE then
        return 0
    end
    local tree = root:add(cep, tvb(start))
    local header, body = show_envelope(tvb(start + 2):tvb(), true, tree)
    if header then
        pinfo.cols.info:append(" [CEP " .. header.summary .. "]")
        if header.lan > 0 then
            tree:add(field.prp_sequence, body:range(0, PRP_SEQUENCE))
        end
        if header.form == READABLE_TAGGED then
            tree:add(field.priority, body:range(2, 2))
            tree:add(field.vlan, body:range(2, 2))
        end
    elseif body then
        pinfo.cols.info:append(" [" .. body .. "]")
    end
    return tvb:len()
end

ethertypes:add(ETHERTYPE, cep)
register_postdissector(trailer)
