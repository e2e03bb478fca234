//! Jute: big-endian numbers, and a length before each string and list, which is -1 for null.

use bytes::{Buf, BufMut, TryGetError};
use zooscope_core::{Acl, Grant, Id, Perms, Stat, Time, Zxid};

use crate::Ensemble;

/// A frame that ends too soon, or is not what its header says. A real server closes the connection.
#[derive(Debug, PartialEq)]
pub struct Malformed;

pub struct Reader<'a>(pub &'a [u8]);

pub struct Writer<'a> {
    pub bytes: Vec<u8>,
    pub ensemble: &'a Ensemble,
}

impl From<TryGetError> for Malformed {
    fn from(_: TryGetError) -> Self {
        Self
    }
}

impl<'a> Reader<'a> {
    pub fn bool(&mut self) -> Result<bool, Malformed> {
        Ok(self.0.try_get_u8()? != 0)
    }

    pub fn int(&mut self) -> Result<i32, Malformed> {
        Ok(self.0.try_get_i32()?)
    }

    pub fn long(&mut self) -> Result<i64, Malformed> {
        Ok(self.0.try_get_i64()?)
    }

    /// ZooKeeper compares zxids as signed numbers, so a negative one is older than any.
    pub fn zxid(&mut self) -> Result<Zxid, Malformed> {
        self.long().map(|bits| bits.max(0)).map(|bits| Zxid { epoch: (bits >> 32) as u32, counter: bits as u32 })
    }

    pub fn buffer(&mut self) -> Result<Option<&'a [u8]>, Malformed> {
        self.length()?.map(|length| self.0.split_off(..length).ok_or(Malformed)).transpose()
    }

    pub fn string(&mut self) -> Result<String, Malformed> {
        Ok(String::from_utf8_lossy(self.buffer()?.unwrap_or_default()).into_owned())
    }

    /// Nothing is set aside for a length that is only claimed.
    pub fn list<T>(&mut self, item: impl Fn(&mut Self) -> Result<T, Malformed>) -> Result<Vec<T>, Malformed> {
        (0..self.length()?.unwrap_or(0)).map(|_| item(self)).collect()
    }

    pub fn acl(&mut self) -> Result<Acl, Malformed> {
        let grant = |reader: &mut Self| {
            Ok(Grant { perms: Perms(reader.int()? as u8), id: Id::new(&reader.string()?, &reader.string()?) })
        };
        self.list(grant).map(|grants| Acl(grants.into()))
    }

    fn length(&mut self) -> Result<Option<usize>, Malformed> {
        match self.int()? {
            -1 => Ok(None),
            length => usize::try_from(length).map(Some).map_err(|_| Malformed),
        }
    }
}

impl Writer<'_> {
    pub fn header(&mut self, xid: i32, zxid: i64, error: i32) {
        self.bytes.put_i32(xid);
        self.bytes.put_i64(zxid);
        self.bytes.put_i32(error);
    }

    pub fn buffer(&mut self, bytes: Option<&[u8]>) {
        self.bytes.put_i32(bytes.map_or(-1, |bytes| bytes.len() as i32));
        self.bytes.put_slice(bytes.unwrap_or_default());
    }

    pub fn string(&mut self, text: &str) {
        self.buffer(Some(text.as_bytes()));
    }

    pub fn list<T>(&mut self, items: &[T], write: impl Fn(&mut Self, &T)) {
        self.bytes.put_i32(items.len() as i32);
        items.iter().for_each(|item| write(self, item));
    }

    pub fn id(&mut self, id: &Id) {
        self.string(&id.scheme);
        self.string(&id.id);
    }

    pub fn stat(&mut self, stat: &Stat) {
        // The built-in nodes were never created, and have no times.
        let millis = |time: Time| if time == Time(0) { 0 } else { self.ensemble.booted + (time.0 / 1_000) as i64 };
        let (ctime, mtime) = (millis(stat.ctime), millis(stat.mtime));
        [stat.czxid.bits() as i64, stat.mzxid.bits() as i64, ctime, mtime]
            .into_iter()
            .for_each(|long| self.bytes.put_i64(long));
        [stat.version, stat.cversion, stat.aversion].into_iter().for_each(|int| self.bytes.put_i32(int));
        self.bytes.put_u64(stat.ephemeral_owner.map_or(0, |session| session.0));
        self.bytes.put_i32(stat.data_length as i32);
        self.bytes.put_i32(stat.num_children);
        self.bytes.put_u64(stat.pzxid.bits());
    }
}
